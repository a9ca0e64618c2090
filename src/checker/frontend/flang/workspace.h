// The private folder in which Flang runs on one source. It gets the source's modules, and copies of
// the files that have been edited, so the user's tree is never written to.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <filesystem>
#include <map>
#include <set>

#include "checker/frontend/flang/parser/parser.h"
#include "checker/frontend/frontend.h"
#include "checker/project/fortran_sources.h"

namespace ferry::frontend::fortran {

// What a source's declarations tell the sources that use its modules, and Flang's files leave out.
struct DeviceDeclarations {
  std::set<std::string> on_device;  // variables and procedures, by their link names
  std::set<std::string> linked;
  std::set<std::string> replaced;  // procedures for which the device may call another
  std::set<std::string> mappers;   // the types that have one
  bool is_incomplete = false;      // a declaration could not be read
  bool lacks_library = false;      // one of those in libraries.h

  // Link names of variables, and names of components after a `%`, that there is nothing to check of.
  std::set<std::string> unfollowed;
  std::set<std::string> take_device_data;  // CUDA Fortran's procedures, by their names
  // For those that share a generic name with such a one, its name. And its link name, if a call can
  // go to it with the same arguments.
  std::map<std::string, std::string> device_twins;
  std::map<std::string, std::string> twin_links;
};

class Workspace {
 public:
  // Makes the folder the current one, since Flang looks there first for modules.
  Workspace(const project::Source& source, const Options& options);

  ParserSettings settings;
  bool is_width_given = false;  // a flag says how many columns of fixed form count

  const project::Source& source() const { return source_; }

  // From now on Flang reads `text` for the file.
  void replace(const std::string& path, const std::string& text);

  // The paths in the result are the user's.
  std::unique_ptr<ParsedFile> parse() const;

  DeviceDeclarations imports() const;
  void publish(const DeviceDeclarations& declarations) const;

 private:
  std::filesystem::path folder_of(const std::string& source_path) const;
  std::string copy_of(const std::filesystem::path& path) const;
  void apply_flags();
  void gather_modules();
  bool read_names(const project::Outline& outline);  // returns whether it has them all

  const project::Source& source_;
  const Options& options_;
  std::filesystem::path folder_;
  std::set<std::string> replaced_;
  llvm::StringSet<> names_;  // in the source's text
};

}  // namespace ferry::frontend::fortran
