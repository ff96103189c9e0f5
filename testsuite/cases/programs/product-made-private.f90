! A product may not be regrouped; under a test that it is never reached it is a plain last value.
real(8) :: a(500), s
n = 500 - command_argument_count()
m = command_argument_count()
s = 1
do i = 1, n
  a(i) = i
  if (i > 400 + m) then
    do j = 1, m
      s = s * 1.5d0
    end do
  end if
end do
print *, s, sum(a)
end
