// Each fault is named. The fix keeps what was meant, and leaves the rest to libferry.
// RUN: %{finds}
// RUN: %{fixes acc}
// RUN: FileCheck %s --check-prefix=FIXED --implicit-check-not='{{^FERRY_}}' < %t.fixed.c
#include <stdlib.h>

struct surface {
  int vertices, faces;
  double width;
  double *vertex;
#pragma acc shape(vertex[0:vertices])
  // CHECK: :[[@LINE-1]]:1: error: 'acc shape' never
  double *normal;
#pragma acc shape(vertex[0:faces])
  // CHECK: :[[@LINE-1]]:19: error: 'vertex' already has a shape; 'normal' may be meant
  double *weights, *area, *edge, *colour;
  int flags;
#pragma acc shape(weight[0:faces], area[0:faces][0:3], flags[0:4])
  // CHECK: error: 'struct surface' has no member 'weight'; 'weights' may be meant
  // CHECK: error: this gives 'area' 2 levels, but its type 'double *' has 1
  // CHECK: error: this gives extents to 'flags', which is not a pointer
#pragma acc shape(edge[0:edges], colour[0:width])
  // CHECK: error: the extent names 'edges', which is no member of 'struct surface'
  // CHECK: error: the extent names 'width', which is not an integer
};
// FIXED: {{^}}FERRY_SHAPE(struct surface, vertex, 0:self->vertices);
// FIXED: {{^}}FERRY_SHAPE(struct surface, normal, 0:self->faces);
// FIXED: {{^}}FERRY_SHAPE(struct surface, weights, 0:self->faces);

int main(void) {
  struct surface s = {4, 2, 0, calloc(4, 8), calloc(2, 8), calloc(2, 8), calloc(2, 8)};
#pragma acc parallel loop copy(s)
  for (int i = 0; i < s.faces; i++) s.area[i] = s.normal[i] = s.vertex[i] + 1;
  return s.area[1] != 1 || s.normal[1] != 1;
}
// CHECK: not checked: this uses the data in a way that is not followed
