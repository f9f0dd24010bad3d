from provibr.cli import main

main(prog_name="provibr")
