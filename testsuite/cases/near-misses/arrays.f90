! Array statements that loops cannot stand for.
! flags: -std=legacy

module parts
  real :: table(100)
  integer :: calls
  type row
    real :: v(100)
  end type
contains
  function next()
    calls = calls + 1
    next = calls
  end function
  elemental function looked_up(x)
    real, intent(in) :: x
    looked_up = x + table(1)
  end function
  elemental function checked(x)
    real, intent(in) :: x
    if (x < 0) error stop
    checked = x
  end function
  impure elemental subroutine announce(x)
    real, intent(inout) :: x
    x = x + 1
  end subroutine
  impure elemental function counted(x)
    real, intent(in) :: x
    counted = x
  end function
  pure function reversed(x)
    real, intent(in) :: x(100)
    real reversed(100)
    reversed = x(100:1:-1)
  end function
end module

subroutine operands(a, b, c, p, k, n, rows, s, words)
  use parts
  real a(100), b(100, 100), c(100, 100)
  integer p(100)
  type(row) :: rows(9)
  character(4) words(100)
! serial: NEXT is called once
! because: a scalar in it cannot be worked out beforehand
  a = a*next()
  print *
! serial: also in a subscript
! because: a scalar in it cannot be worked out beforehand
  a = rows(next())%v
  print *
! serial: also in a bound
! because: a bound or a shift is not a simple integer
  a(next():100) = 0
  print *
! serial: also beside a sum
  k = sum(p) + next()
  print *
! serial: also in a condition
  if (next() > 0) a = 0
! serial: the sums would have to be kept whole
  a = cshift(sum(b, 1), 1)
  print *
! serial: each column has its own shift
! because: a shift differs from element to element
  forall (i = 1:100) b(:, i) = cshift(c(:, i), i)
  print *
! serial: so too here
! because: a shift or its boundary is an array
  b = cshift(c, p, 1)
  print *
! serial: the axis is not known
! because: a DIM argument is not a constant
  b = cshift(c, 1, k)
  print *
! serial: nor here
! because: a DIM argument is not a constant
  b = spread(a, k, 100)
  print *
! serial: nor here
! because: a DIM argument is not a constant
  a = sum(b, k)
  print *
! serial: SIN would be called for other elements
! because: it shifts or spreads the results of a function
  b = spread(sin(a), 2, 100)
  print *
! serial: the function is not elemental
! because: a function in it is not pure and elemental
  a = reversed(b(:, 1))
  print *
! serial: the function is not pure
! because: a function in it is not pure and elemental
  a = counted(a)
  print *
! serial: the subroutine is not pure
  call announce(a)
  print *
! serial: the first negative element must stop the program
  a = checked(a)
  print *
! serial: the function reads what is stored
  table = looked_up(a)
  print *
! serial: a sum keeps its order
  s = sum(b)
  print *
! serial: the compiler folds this sum exactly
! because: the compiler may work a part of it out exactly
  s = sum([(0.1*i, i = 1, 100)])
  print *
! serial: the compiler folds this exactly
! because: the compiler may work a part of it out exactly
  a = [(sin(0.1*i), i = 1, 100)]
  print *
! serial: the constructor has several items
! because: its array constructor is left to the compiler
  a = [1.0, (b(i, 1), i = 2, 100)]
  print *
! serial: RESHAPE is not elementwise
! because: is left to the compiler
  b = reshape(c, [100, 100], order=[2, 1])
  print *
! serial: the subscripts may repeat
  a(p) = b(:, 1)
  print *
! serial: strings are padded
  words = words(100:1:-1)(1:2)
  print *
! serial: masked extremes may be those of no element
  a = maxval(b, 1, c > 0)
  print *
! serial: it changes its own bound
! because: its extents cannot be worked out beforehand
  p(1:p(1)) = 0
  print *
! serial: one element is assigned many times
! because: it assigns to one element many times
  forall (i = 1:n, j = 1:n) a(i) = b(i, j)
  print *
! serial: an array is assigned under a mask
  forall (i = 1:n, a(i) > 0) b(:, i) = 0
  print *
! serial: the subscripts are among what is stored
! because: what it stores overlaps its own subscripts or arguments
  forall (i = 1:n) p(p(i)) = i
  print *
! serial: the extents differ from column to column
! because: its extents cannot be worked out beforehand
  forall (i = 1:n) b(1:i, i) = 0
  print *
! serial: it jumps to a label
  do concurrent (i = 1:n)
    if (a(i) > 0) goto 10
    a(i) = 0
10  continue
  end do
! without sweep: it reads its target at two distances
  b = cshift(cshift(b, 1, 2), 1, 2) + b
  print *
! without unrolling: the compiler would fold each power
  do i = 1, 3
    b = b + 1.1**i
    c = c + b
  end do
end subroutine

subroutine contracted(a, b, p, n)
  use parts
  real a(100), b(100), t(100), u(100, 2), e(100), f(101)
  integer p(100)
  equivalence (e(1), f(1))
! without contraction: a function may read the array
  t = a
  b = looked_up(t)
  print *
  t = 1
  print *
! without contraction: the mask keeps old elements
  where (a > 0) t = a
  b = t
  print *
! without contraction: it is read at other places
  t = a
  b = t(p)
  print *
! without contraction: it is read before it is set
  b = t
  t = a
  a = t*t
  print *
! without contraction: it has another name
  e = a
  b = f(1:100)
  print *
end subroutine
