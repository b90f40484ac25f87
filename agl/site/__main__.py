from agl.site.cli import main

main()
