from pathloom.cli.main import main

raise SystemExit(main())
