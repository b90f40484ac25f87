from companion.admin.review import charts, desk, lists, versions

__all__ = ["charts", "desk", "lists", "versions"]
