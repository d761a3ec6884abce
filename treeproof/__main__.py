from treeproof.cli.main import main

main(prog_name="treeproof")
