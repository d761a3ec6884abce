"""An executable specification of decision-tree learning."""

import os

# In a checkout, reference/, backends/ and spec_tests/ sit beside this package, not inside it.
if not os.path.isdir(os.path.join(__path__[0], "reference")):
    __path__.append(os.path.dirname(__path__[0]))
