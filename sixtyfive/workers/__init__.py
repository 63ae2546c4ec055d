"""The work done away from requests: workers take queued rows, and the scheduler does chores."""
