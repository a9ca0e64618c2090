! A function that its caller declares only by its type is followed, so `offloads` is known.
! RUN: %{passes acc}
logical function doubles()
  real :: a(9)
  logical :: offloads = .true.
  a = 1
  !$acc enter data copyin(a) if(offloads)
  !$acc kernels present(a)
  a = 2 * a
  !$acc end kernels
  !$acc exit data copyout(a)
  doubles = all(a == 2)
end

logical doubles
if (.not. doubles()) error stop
end
