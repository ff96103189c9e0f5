! Crout's and Cholesky's methods in OL/2, against LAPACK, in all four kinds.
#define ELEMENT real(4)
#define COMPARE compare_s
#define GETRF sgetrf
#define GETRS sgetrs
#define POTRF spotrf
#define POTRS spotrs
#include "lapack.inc"
#define ELEMENT real(8)
#define COMPARE compare_d
#define GETRF dgetrf
#define GETRS dgetrs
#define POTRF dpotrf
#define POTRS dpotrs
#include "lapack.inc"
#define ELEMENT complex(4)
#define COMPARE compare_c
#define GETRF cgetrf
#define GETRS cgetrs
#define POTRF cpotrf
#define POTRS cpotrs
#include "lapack.inc"
#define ELEMENT complex(8)
#define COMPARE compare_z
#define GETRF zgetrf
#define GETRS zgetrs
#define POTRF zpotrf
#define POTRS zpotrs
#include "lapack.inc"

program against_lapack
  implicit none
  integer, parameter :: orders(4) = [1, 2, 7, 61]
  integer :: i
  do i = 1, size(orders)
    call compare_s(orders(i))
    call compare_d(orders(i))
    call compare_c(orders(i))
    call compare_z(orders(i))
  end do
end program
