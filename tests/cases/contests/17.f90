program smallest
  implicit none
  character(40) :: n, claimed, best
  integer :: digit, i, first
  read *, n
  read *, claimed
  best = ''
  do digit = iachar('0'), iachar('9')
    do i = 1, len_trim(n)
      if (n(i:i) == achar(digit)) best = trim(best) // achar(digit)
    end do
  end do
  first = verify(trim(best), '0')
  if (first > 1) then
    best(1:1) = best(first:first)
    best(first:first) = '0'
  end if
  if (best == claimed) then
    print *, 'OK'
  else
    print *, 'WRONG_ANSWER'
  end if
end program
