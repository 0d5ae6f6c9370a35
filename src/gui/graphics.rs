//! What to tell a user whose machine cannot draw.

/// Says that there is no graphics driver, and how to install one.
pub(super) fn no_driver(cause: impl std::fmt::Display) -> String {
    let cure = match cfg!(target_os = "linux") {
        true => {
            "Install your card's Vulkan driver, or Mesa's, which needs no card:\n  \
                 apt install libvulkan1 mesa-vulkan-drivers\n  dnf install vulkan-loader mesa-vulkan-drivers\n  \
                 pacman -S vulkan-icd-loader vulkan-swrast"
        }
        false => "Install or update the graphics card's driver.",
    };
    format!("there is no graphics driver ({cause}).\n{cure}")
}
