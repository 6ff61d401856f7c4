program make_palindrome
  implicit none
  character(len=1000) :: s
  integer :: n, i

  read (*, '(a)') s
  n = len_trim(s)
  i = 1
  do while (s(i:n) /= reversed(s(i:n)))
    i = i + 1
  end do
  print '(a)', s(:n) // reversed(s(:i - 1))

contains

  function reversed(string)
    character(len=*), intent(in) :: string
    character(len=len(string)) :: reversed
    integer :: at

    reversed = ''
    do at = 1, len(string)
      reversed = string(at:at) // reversed
    end do
  end function reversed
end program make_palindrome
