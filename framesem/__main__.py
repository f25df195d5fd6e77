from framesem.cli import main

main()
