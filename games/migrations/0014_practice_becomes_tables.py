from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0013_name_namesake_bots")]

    operations = [migrations.RenameModel("PracticeGame", "Table")]
