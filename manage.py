#!/usr/bin/env python
from agl.site.cli import main

if __name__ == "__main__":
    main()
