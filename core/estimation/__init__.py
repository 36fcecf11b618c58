"""From data and a spec to an estimate: the solver, told in the terms that the user chose."""
