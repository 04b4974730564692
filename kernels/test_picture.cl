// A ball on a chequered floor, traced with one ray a pixel: straight, curved and soft edges.

constant float3 ball_centre = (float3)(0, 0, 4);  // Its radius is 1, and it rests on y = -1.

// How far a ray of unit length goes before it meets the ball; negative if it never does.
float distance_to_ball(float3 origin, float3 ray) {
  const float3 offset = ball_centre - origin;
  const float along = dot(offset, ray);
  const float inside = along * along - dot(offset, offset) + 1;
  return inside < 0 ? -1 : along - sqrt(inside);
}

float3 colour_along(float3 ray) {
  const float3 eye = (float3)(0, 0.3f, 0);
  const float3 light = normalize((float3)(-1, 2, -1));
  const float3 sky = (float3)(0.6f, 0.75f, 0.95f);

  const float to_ball = distance_to_ball(eye, ray);
  if (to_ball > 0) {
    const float3 normal = eye + to_ball * ray - ball_centre;
    return (float3)(0.9f, 0.2f, 0.1f) * (0.2f + 0.8f * max(dot(normal, light), 0.0f));
  }
  if (ray.y > -0.01f) return sky;

  const float to_floor = (-1 - eye.y) / ray.y;
  const float3 spot = eye + to_floor * ray;
  const float tile = ((int)floor(spot.x) + (int)floor(spot.z)) & 1 ? 0.95f : 0.3f;
  const float shade = distance_to_ball(spot, light) > 0 ? 0.4f : 1;
  return mix(sky, (float3)(tile * shade), exp(-0.003f * to_floor * to_floor));
}

kernel void test_picture(global uchar4* picture, int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const float2 centre = (float2)(x, y) + 0.5f;
  const float3 ray = normalize((float3)(centre.x - 0.5f * width, 0.4f * height - centre.y, height));
  picture[(size_t)y * width + x] = convert_uchar4_sat_rte(255 * (float4)(colour_along(ray), 1));
}
