"""One engine's records to a `Level`. `registry` says which engine a file belongs to."""
