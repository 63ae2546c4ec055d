"""What all the API's routes share. The routes themselves are in their features' folders."""
