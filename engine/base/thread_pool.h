#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/base/progress.h"

namespace neckline {

/// Runs numbered work items on a fixed set of threads, the caller's among them.
class ThreadPool {
 public:
  /// 0 takes every core that this process may use.
  static int size_for(int threads);

  /// Has `size_for(threads)` threads. Throws `ResourceError` if a thread cannot start.
  explicit ThreadPool(int threads = 0);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int size() const { return static_cast<int>(workers_.size()) + 1; }

  /// Calls `work(item, thread)` for each item in [0, count) and waits. `thread` is in [0, size()) and serves to
  /// pick scratch memory. If an item throws, those not yet begun are dropped and the exception is rethrown here.
  /// One call at a time: `work` must not use the same pool.
  void for_each(int count, const std::function<void(int item, int thread)>& work) { run(count, 1, work); }
  /// The same, but the items are not begun in order. Each thread starts on its own stretch of them, and then helps
  /// the others. So from one call to the next, a part of the data stays in the cache of one core.
  void for_each_by_stretch(int count, const std::function<void(int item, int thread)>& work) {
    run(count, size(), work);
  }

 private:
  /// Items not yet begun. Each stretch has a cache line to itself.
  struct alignas(64) Stretch {
    std::atomic<int> next = 0;
    int end = 0;
  };

  void run(int count, int stretches, const std::function<void(int, int)>& work);
  void stop();
  void wake();
  void await_change(const std::atomic<int>& value, int old);
  void serve(int thread);
  void drain(int thread);

  const std::function<void(int, int)>* work_ = nullptr;
  std::vector<Stretch> stretches_;
  int stretches_in_use_ = 1;
  bool stopping_ = false;
  std::atomic<int> round_ = 0;
  std::atomic<int> busy_ = 0;
  // Not `atomic::wait`, which in GCC 12 for Windows can sleep through its signal.
  std::mutex sleep_mutex_;
  std::condition_variable changed_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::vector<std::jthread> workers_;
};

/// `pool.for_each`, which tells `progress`, if there is one, what share of the items is done.
void for_each_with_progress(ThreadPool& pool, int count, const Progress& progress,
                            const std::function<void(int item, int thread)>& work);

}  // namespace neckline
