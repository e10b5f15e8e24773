from dealer.cli import main

main(prog_name="dealer")
