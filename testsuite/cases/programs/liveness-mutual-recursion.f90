! The loop's last value is read where no statement shows it.
call a(0)
end
recursive subroutine a(level)
integer, save :: t
real x(100)
if (level==1) then
 call never
endif
t=0
do i=1,100
 t=i; x(i)=t
enddo
if (level==0) call b
t=-1
print *,x(2)
return
entry peek
print *,t
end
subroutine b
call peek
end
subroutine never
end
