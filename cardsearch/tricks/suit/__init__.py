"""One suit: no trumps, declarer leads to every trick from either hand, and the defenders see every card."""
