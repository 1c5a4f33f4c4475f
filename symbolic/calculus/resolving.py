from pacverify.symbolic.resolving import read_formula as read_formula
