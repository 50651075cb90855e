//! How much memory this process may take.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// What is free on the machine, within the limits of this process's cgroup and address space.
pub(crate) fn free_memory() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let kind = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, kind);
    let process = system.process(own)?;
    // A cgroup's own count of free memory leaves out file pages that it would give up.
    let in_group = process.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let addressable = address_limit().map(|limit| limit.saturating_sub(process.virtual_memory()));
    [Some(system.available_memory().max(64 << 20)), in_group, addressable].into_iter().flatten().min()
}

#[cfg(unix)]
fn address_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_limit() -> Option<u64> {
    None
}
