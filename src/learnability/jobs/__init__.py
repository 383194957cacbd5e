"""What each rule runs: read its inputs, call the layers below, write its outputs."""
