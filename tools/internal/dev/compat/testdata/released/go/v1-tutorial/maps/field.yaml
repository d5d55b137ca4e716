size: 40    # metres each way
coins: 6    # on the field at once
goal: 20    # coins that win
