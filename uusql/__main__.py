from uusql.cli import main

main()
