from companion.admin.review import charts, desk, export, lists, versions

__all__ = ["charts", "desk", "export", "lists", "versions"]
