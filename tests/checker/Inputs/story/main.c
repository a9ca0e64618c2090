#include <stdio.h>
#include <stdlib.h>

void relax(double *field, const double *source, int n);

int main(void) {
  int n = 64;
  double *field = calloc(n, sizeof *field);
  double *source = calloc(n, sizeof *source);
#pragma acc enter data copyin(field[0:n], source[0:n])
  for (int step = 0; step < 100; step++) {
    relax(field, source, n);
  }
  printf("é𝜋 </td><script>document.title = 'run'</script> 100%% %g\n", field[n / 2]);
#pragma acc exit data copyout(field[0:n]) delete(source[0:n])
  return 0;
}
