Commands.program.main()
