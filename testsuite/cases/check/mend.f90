program mend
  real :: a(1000), w(2)
  x = 3
  k = 0
  !$omp parallel do shared(t, a), private(x) ! fill
  do i = 1, 1000
    t = x*i
    w = t
    a(i) = w(2)
    k = k + i
    final_value_of_the_loop = t
  end do
  !$omp parallel do private(y)
  do i = 1, 1000
    y = a(i)
  end do
  print *, sum(a), k, final_value_of_the_loop, y
end program
