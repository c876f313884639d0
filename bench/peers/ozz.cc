// Poses a skeleton with ozz-animation, for ../ozz.go. It reads the work, answers
// with the bytes that the clips take, and then times the work once for each
// further word. docs/internals/performance.md says what to link it with.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "ozz/animation/offline/animation_builder.h"
#include "ozz/animation/offline/animation_optimizer.h"
#include "ozz/animation/offline/raw_animation.h"
#include "ozz/animation/offline/raw_skeleton.h"
#include "ozz/animation/offline/skeleton_builder.h"
#include "ozz/animation/runtime/animation.h"
#include "ozz/animation/runtime/blending_job.h"
#include "ozz/animation/runtime/local_to_model_job.h"
#include "ozz/animation/runtime/sampling_job.h"
#include "ozz/animation/runtime/skeleton.h"
#include "ozz/base/maths/simd_math.h"
#include "ozz/base/maths/soa_transform.h"

using namespace ozz::animation;
using namespace ozz::math;

template <class T> T next() {
  T value{};
  std::cin >> value;
  return value;
}
Float3 vector3() { return {next<float>(), next<float>(), next<float>()}; }
Quaternion quaternion() { return {next<float>(), next<float>(), next<float>(), next<float>()}; }

void require(bool ok, const char* what) {
  if (!ok) {
    std::cerr << "ozz refused " << what << "\n";
    std::exit(1);
  }
}

// Joints come depth first, which is ozz's order too.
ozz::unique_ptr<Skeleton> readSkeleton(std::vector<Transform>& rest) {
  offline::RawSkeleton raw;
  std::vector<offline::RawSkeleton::Joint*> joints;
  for (int count = next<int>(); count > 0; count--) {
    int parent = next<int>();
    rest.push_back({vector3(), quaternion(), vector3()});
    joints.push_back(&(parent < 0 ? raw.roots : joints[parent]->children).emplace_back());
    joints.back()->transform = rest.back();
  }
  auto skeleton = offline::SkeletonBuilder()(raw);
  require(skeleton != nullptr, "the skeleton");
  return skeleton;
}

ozz::unique_ptr<Animation> readClip(const Skeleton& skeleton, const std::vector<Transform>& rest) {
  offline::RawAnimation raw, reduced;
  raw.duration = 0;
  raw.tracks.resize(rest.size());
  for (int count = next<int>(); count > 0; count--) {
    auto& track = raw.tracks[next<int>()];
    int property = next<int>();
    std::vector<float> times(next<int>());
    for (float& time : times) raw.duration = std::max(raw.duration, time = next<float>());
    for (float time : times) {
      if (property == 0) track.translations.push_back({time, vector3()});
      if (property == 1) track.rotations.push_back({time, quaternion()});
      if (property == 2) track.scales.push_back({time, vector3()});
    }
  }
  for (size_t j = 0; j < rest.size(); j++) {
    auto& track = raw.tracks[j];
    if (track.translations.empty()) track.translations.push_back({0, rest[j].translation});
    if (track.rotations.empty()) track.rotations.push_back({0, rest[j].rotation});
    if (track.scales.empty()) track.scales.push_back({0, rest[j].scale});
  }
  require(offline::AnimationOptimizer()(raw, skeleton, &reduced), "a clip");
  return offline::AnimationBuilder()(reduced);
}

int main() {
  std::vector<Transform> rest;
  auto skeleton = readSkeleton(rest);
  ozz::unique_ptr<Animation> clips[3];
  SamplingJob::Context contexts[3];
  SamplingJob sampling[3];
  BlendingJob::Layer layers[3];
  std::vector<SoaTransform> sampled[3], blended(skeleton->num_soa_joints());
  std::vector<Float4x4> model(rest.size());
  size_t bytes = 0;
  for (int i = 0; i < 3; i++) {
    layers[i].weight = next<float>();
    clips[i] = readClip(*skeleton, rest);
    bytes += clips[i]->size();
    contexts[i].Resize(skeleton->num_joints());
    sampled[i].resize(blended.size());
    sampling[i].animation = clips[i].get();
    sampling[i].context = &contexts[i];
    sampling[i].output = ozz::make_span(sampled[i]);
    layers[i].transform = ozz::make_span(sampled[i]);
  }
  BlendingJob blending;
  blending.layers = layers;
  blending.rest_pose = skeleton->joint_rest_poses();
  blending.output = ozz::make_span(blended);
  LocalToModelJob chain;
  chain.skeleton = skeleton.get();
  chain.input = ozz::make_span(blended);
  chain.output = ozz::make_span(model);

  std::vector<float> phases(next<int>());
  for (float& phase : phases) phase = next<float>();
  std::cout << bytes << std::endl;
  for (std::string word; std::cin >> word;) {
    bool ok = true;
    std::clock_t began = std::clock();
    for (float phase : phases) {
      for (auto& job : sampling) {
        job.ratio = phase;
        ok &= job.Run();
      }
      ok &= blending.Run() && chain.Run();
    }
    double nanoseconds = 1e9 * (std::clock() - began) / CLOCKS_PER_SEC;
    require(ok, "a job");
    std::cout << "{\"Nanoseconds\":" << nanoseconds << ",\"Joints\":[";
    for (size_t j = 0; j < model.size(); j++) {
      SimdFloat4 at = model[j].cols[3];
      std::cout << (j ? "," : "") << "{\"X\":" << GetX(at) << ",\"Y\":" << GetY(at) << ",\"Z\":" << GetZ(at) << "}";
    }
    std::cout << "]}" << std::endl;
  }
}
