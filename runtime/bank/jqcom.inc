! The older names for the BOS array and the length of a table's header.
*CA BCS
      INTEGER LHEVT
      PARAMETER (LHEVT = LMHLEN)
      INTEGER JQ(1000)
      REAL QJ(1000)
      EQUIVALENCE (JQ(1),QJ(1),IW(1))
