"""How long a user waits for each feature, in Python, at the command line and in the browser, beside a yardstick."""
