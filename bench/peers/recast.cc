// Drives Recast, Detour and DetourCrowd for the nav- rows. Each line of input is a command and
// its numbers, and is answered with a line of JSON. Times are nanoseconds of this process's CPU.
//
//   level VERTICES x y z ... INDICES i ...   the triangles
//   routes COUNT from to ...                 the ends of each route
//   build RADIUS HEIGHT STEP DEGREES CELL    builds one mesh, as Recast's solo sample does
//   paths REPEATS                            finds each route's straight corners
//   crowd WALKERS SPEED x y z ...            starts a crowd afresh
//   chase SECONDS STEPS TARGETS x y z ...    gives walker i target i % TARGETS, and steers
#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

namespace {

std::vector<float> vertices, ends;
std::vector<int> indices;
dtNavMesh* mesh;
dtNavMeshQuery* query;
dtCrowd* crowd;
dtQueryFilter filter;
float radius, height;
const float kNear[3] = {1, 1, 1};

double Now() {
  timespec t;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

void Must(bool ok, const char* what) {
  if (!ok) {
    std::fprintf(stderr, "recast: %s failed\n", what);
    std::exit(1);
  }
}

template <typename T>
T Read() {
  T value;
  Must(static_cast<bool>(std::cin >> value), "reading a number");
  return value;
}

template <typename T>
std::vector<T> ReadList(int count) {
  std::vector<T> list(count);
  for (T& value : list) value = Read<T>();
  return list;
}

void Build() {
  radius = Read<float>(), height = Read<float>();
  const float step = Read<float>(), degrees = Read<float>(), cell = Read<float>(), rise = 0.05f;
  const int tall = std::ceil(height / rise - 1e-3f), climb = std::floor(step / rise + 1e-3f);
  const int count = vertices.size() / 3, triangles = indices.size() / 3;
  dtFreeNavMesh(mesh);
  const double began = Now();

  rcContext context(false);
  float low[3], high[3];
  int width, depth;
  rcCalcBounds(vertices.data(), count, low, high);
  rcCalcGridSize(low, high, cell, &width, &depth);
  rcHeightfield* solid = rcAllocHeightfield();
  Must(rcCreateHeightfield(&context, *solid, width, depth, low, high, cell, rise), "the heightfield");
  std::vector<unsigned char> areas(triangles);
  rcMarkWalkableTriangles(&context, degrees, vertices.data(), count, indices.data(), triangles, areas.data());
  Must(rcRasterizeTriangles(&context, vertices.data(), count, indices.data(), areas.data(), triangles, *solid, climb), "rasterising");
  rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
  rcFilterLedgeSpans(&context, tall, climb, *solid);
  rcFilterWalkableLowHeightSpans(&context, tall, *solid);
  rcCompactHeightfield* open = rcAllocCompactHeightfield();
  Must(rcBuildCompactHeightfield(&context, tall, climb, *solid, *open), "compacting");
  rcFreeHeightField(solid);
  Must(rcErodeWalkableArea(&context, std::ceil(radius / cell - 1e-3f), *open), "eroding");
  Must(rcBuildDistanceField(&context, *open) && rcBuildRegions(&context, *open, 0, 8 * 8, 20 * 20), "the regions");
  rcContourSet* contours = rcAllocContourSet();
  Must(rcBuildContours(&context, *open, 1.3f, 12 / cell, *contours), "the contours");
  rcPolyMesh* polygons = rcAllocPolyMesh();
  Must(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons), "the polygons");
  rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
  Must(rcBuildPolyMeshDetail(&context, *polygons, *open, 6 * cell, 0.2f, *detail), "the heights");
  rcFreeCompactHeightfield(open);
  rcFreeContourSet(contours);

  for (int i = 0; i < polygons->npolys; i++) polygons->flags[i] = 1;
  dtNavMeshCreateParams p = {};
  p.verts = polygons->verts, p.vertCount = polygons->nverts, p.nvp = polygons->nvp;
  p.polys = polygons->polys, p.polyAreas = polygons->areas, p.polyFlags = polygons->flags, p.polyCount = polygons->npolys;
  p.detailMeshes = detail->meshes, p.detailVerts = detail->verts, p.detailVertsCount = detail->nverts;
  p.detailTris = detail->tris, p.detailTriCount = detail->ntris;
  p.walkableHeight = height, p.walkableRadius = radius, p.walkableClimb = step;
  p.cs = cell, p.ch = rise, p.buildBvTree = true;
  dtVcopy(p.bmin, polygons->bmin), dtVcopy(p.bmax, polygons->bmax);
  unsigned char* data;
  int size;
  mesh = dtAllocNavMesh();
  Must(dtCreateNavMeshData(&p, &data, &size) && dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA)), "the mesh");
  rcFreePolyMesh(polygons);
  rcFreePolyMeshDetail(detail);
  const double took = Now() - began;

  if (!query) query = dtAllocNavMeshQuery();
  Must(dtStatusSucceed(query->init(mesh, 4096)), "the query");
  std::printf("{\"Nanoseconds\": %.0f}\n", took);
}

// Length returns that of a route as seen from above, or zero if it is not found.
float Length(const float* from, const float* to) {
  const int most = 1024;
  dtPolyRef first, last, corridor[most];
  float start[3], end[3], corners[3 * most], length = 0;
  int polygons = 0, count = 0;
  query->findNearestPoly(from, kNear, &filter, &first, start);
  query->findNearestPoly(to, kNear, &filter, &last, end);
  query->findPath(first, last, start, end, &filter, corridor, &polygons, most);
  if (polygons == 0 || corridor[polygons - 1] != last) return 0;
  query->findStraightPath(start, end, corridor, polygons, corners, nullptr, nullptr, &count, most);
  for (int i = 1; i < count; i++) length += dtVdist2D(corners + 3 * i - 3, corners + 3 * i);
  return length;
}

void Paths() {
  const int repeats = Read<int>();
  std::vector<float> lengths(ends.size() / 6);
  const double began = Now();
  for (int r = 0; r < repeats; r++) {
    for (size_t i = 0; i < lengths.size(); i++) lengths[i] = Length(&ends[6 * i], &ends[6 * i + 3]);
  }
  std::printf("{\"Nanoseconds\": %.0f, \"Lengths\": [", Now() - began);
  for (size_t i = 0; i < lengths.size(); i++) std::printf("%s%.3f", i ? ", " : "", lengths[i]);
  std::printf("]}\n");
}

void Crowd() {
  const int walkers = Read<int>();
  dtCrowdAgentParams p = {};
  p.radius = radius, p.height = height, p.maxSpeed = Read<float>(), p.maxAcceleration = 50;
  p.collisionQueryRange = 6 * radius, p.pathOptimizationRange = 30 * radius, p.separationWeight = 2;
  p.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
  dtFreeCrowd(crowd);
  crowd = dtAllocCrowd();
  Must(crowd->init(walkers, radius, mesh), "the crowd");
  dtObstacleAvoidanceParams cheapest = *crowd->getObstacleAvoidanceParams(0);  // as the lowest quality in Recast's demo
  cheapest.velBias = 0.5f, cheapest.adaptiveDivs = 5, cheapest.adaptiveRings = 2, cheapest.adaptiveDepth = 1;
  crowd->setObstacleAvoidanceParams(0, &cheapest);
  for (int i = 0; i < walkers; i++) Must(crowd->addAgent(ReadList<float>(3).data(), &p) == i, "adding a walker");
  std::printf("{}\n");
}

void Chase() {
  const float seconds = Read<float>();
  const int steps = Read<int>(), count = Read<int>(), walkers = crowd->getAgentCount();
  const std::vector<float> targets = ReadList<float>(3 * count);
  const double began = Now();
  for (int t = 0; t < count; t++) {
    dtPolyRef polygon;
    float at[3];
    query->findNearestPoly(&targets[3 * t], kNear, &filter, &polygon, at);
    for (int i = t; i < walkers; i += count) crowd->requestMoveTarget(i, polygon, at);
  }
  for (int i = 0; i < steps; i++) crowd->update(seconds, nullptr);
  const double took = Now() - began;
  float distance = 0;
  for (int i = 0; i < walkers; i++) distance += dtVdist(crowd->getAgent(i)->npos, &targets[3 * (i % count)]);
  std::printf("{\"Nanoseconds\": %.0f, \"Distance\": %.3f}\n", took, distance / walkers);
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string command; std::cin >> command; std::fflush(stdout)) {
    if (command == "level") {
      vertices = ReadList<float>(3 * Read<int>());
      indices = ReadList<int>(Read<int>());
      std::printf("{}\n");
    } else if (command == "routes") {
      ends = ReadList<float>(6 * Read<int>());
      std::printf("{}\n");
    } else if (command == "build") {
      Build();
    } else if (command == "paths") {
      Paths();
    } else if (command == "crowd") {
      Crowd();
    } else {
      Must(command == "chase", "reading a command");
      Chase();
    }
  }
}
