"""The Design page, where bots are written and tested. `page.py` joins the tools, each of which has a package."""
