#include "cli/common/application.hpp"

int main(int argc, char** argv) {
  using namespace pbml::cli;
  const Application application("pbml", "Host and play games written in PbML", {});
  return runApplication(application, argc, argv);
}
