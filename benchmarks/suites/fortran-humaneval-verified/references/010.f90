program make_palindrome
  implicit none
  character(len=1000) :: s
  integer :: n, i

  read (*, '(a)') s
  n = len_trim(s)
  do i = 1, n
    if (s(i:n) == reversed(s(i:n))) exit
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
