"""The pages. `app.py` lists their blueprints."""
