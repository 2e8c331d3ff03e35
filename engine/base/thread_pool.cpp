#include "engine/base/thread_pool.h"

#include <cstdint>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"

namespace neckline {

int ThreadPool::size_for(int threads) { return threads > 0 ? threads : usable_cores(); }

ThreadPool::ThreadPool(int threads) : stretches_(size_for(threads)) {
  const int count = static_cast<int>(stretches_.size());
  try {
    for (int thread = 1; thread < count; ++thread) workers_.emplace_back([this, thread] { serve(thread); });
  } catch (const std::exception& error) {
    // The destructor will not run, and those that did start would be waited for forever.
    stop();
    throw ResourceError(
        text("only {} of {} threads could be started ({}); ask for fewer", size(), count, error.what()));
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  ++round_;
  wake();
}

void ThreadPool::wake() {
  // Whoever has just seen the old value is asleep by the time that the lock is had.
  const std::scoped_lock lock(sleep_mutex_);
  changed_.notify_all();
}

void ThreadPool::await_change(const std::atomic<int>& value, int old) {
  // Rounds follow each other within microseconds, less than it takes to wake a sleeping thread, so poll first.
  constexpr int kPolls = 200;
  for (int poll = 0; poll < kPolls; ++poll) {
    if (value != old) return;
    std::this_thread::yield();
  }
  std::unique_lock lock(sleep_mutex_);
  // `wait` would need a newer C++ runtime than RHEL 9 has.
  while (!changed_.wait_for(lock, std::chrono::hours(1), [&] { return value != old; })) {
  }
}

void ThreadPool::run(int count, int stretches, const std::function<void(int, int)>& work) {
  work_ = &work;
  stretches_in_use_ = stretches;
  for (std::int64_t index = 0; index < stretches; ++index) {
    stretches_[index].next = static_cast<int>(count * index / stretches);
    stretches_[index].end = static_cast<int>(count * (index + 1) / stretches);
  }
  if (count > 1) {
    busy_ = size() - 1;
    ++round_;
    wake();
  }
  drain(0);
  while (const int busy = busy_) await_change(busy_, busy);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(int thread) {
  for (int seen = 0;; seen = static_cast<int>(static_cast<unsigned>(seen) + 1)) {
    await_change(round_, seen);
    if (stopping_) return;
    drain(thread);
    if (--busy_ == 0) wake();
  }
}

void ThreadPool::drain(int thread) {
  try {
    for (int turn = 0; turn < stretches_in_use_; ++turn) {
      auto& [next, end] = stretches_[(thread + turn) % stretches_in_use_];
      // A finished stretch is not written to, so that the threads do not contend for its cache line.
      if (next >= end) continue;
      for (int item = next++; item < end; item = next++) (*work_)(item, thread);
    }
  } catch (...) {
    for (auto& [next, end] : stretches_) next = end;
    const std::scoped_lock lock(failure_mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

void for_each_with_progress(ThreadPool& pool, int count, const Progress& progress,
                            const std::function<void(int, int)>& work) {
  std::mutex mutex;
  int done = 0;
  if (progress) progress(0);
  pool.for_each(count, [&](int item, int thread) {
    work(item, thread);
    const std::scoped_lock lock(mutex);
    if (progress) progress(static_cast<double>(++done) / count);
  });
}

}  // namespace neckline
