from framesem.cli.main import main

main()
