! Statement functions for tables in the arrays IW and RW. They belong
! after a unit's last declaration. Fixed or free form.
      INTEGER LCOLS, LROWS, KROW, KNEXT, LFRWRD, ITABL
      REAL RTABL
      INTEGER IDBOS, NRBOS, NCBOS
! The columns and the filled rows of the table at index IDBOS.
      LCOLS(IDBOS) = IW(IDBOS+1)
      LROWS(IDBOS) = IW(IDBOS+2)
! The index just before row NRBOS, and before the first unfilled row.
      KROW(IDBOS,NRBOS) = IDBOS + 2 + IW(IDBOS+1)*(NRBOS-1)
      KNEXT(IDBOS) = IDBOS + 2 + IW(IDBOS+1)*IW(IDBOS+2)
! The words after the filled rows.
      LFRWRD(IDBOS) = IDBOS + IW(IDBOS) - KNEXT(IDBOS)
! Column NCBOS of row NRBOS.
      ITABL(IDBOS,NRBOS,NCBOS) = IW(KROW(IDBOS,NRBOS)+NCBOS)
      RTABL(IDBOS,NRBOS,NCBOS) = RW(KROW(IDBOS,NRBOS)+NCBOS)
