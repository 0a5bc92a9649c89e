from tests.importing.conftest import reader, shared_app

__all__ = ["reader", "shared_app"]
