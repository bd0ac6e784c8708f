from daydraft.cli import main

main()
