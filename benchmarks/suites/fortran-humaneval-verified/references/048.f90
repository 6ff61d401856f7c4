program is_palindrome
  implicit none
  character(len=1000) :: s

  read (*, '(a)') s
  print '(a)', trim(merge('true ', 'false', s == reversed(trim(s))))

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
end program is_palindrome
