"""How each result looks to a person. `Operation.view` names a function here."""
