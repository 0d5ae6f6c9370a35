//! A running Unreal's console variables, through its Remote Control API.

use super::render::console_value;
use crate::cvar::{Declaration, Value};
use crate::engines::{Exported, is_plain_name, is_plain_text};
use crate::text::excerpt;
use serde_json::{Value as Json, json};
use std::time::Duration;

const LIBRARY: &str = "/Script/Engine.Default__KismetSystemLibrary";
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: u64 = 1 << 20;
/// Every function that is called. Unreal 5.8 allows none of them by default.
const FUNCTIONS: [&str; 3] =
    ["ExecuteConsoleCommand", "GetConsoleVariableStringValue", "GetConsoleVariableFloatValue"];
/// Comes between a refusal and the settings that cure it.
pub(crate) const CURE_LEAD: &str =
    "Add these lines to Config/DefaultRemoteControl.ini, and restart Unreal:\n\n";

/// Why a value could not be set and confirmed.
pub(crate) struct PushError {
    pub cause: String,
    /// Whether Unreal had taken the command by then, so that the game may have changed.
    pub was_sent: bool,
}

impl From<String> for PushError {
    fn from(cause: String) -> Self {
        Self { cause, was_sent: false }
    }
}

/// A CVar under the name that it is sent to Unreal by.
pub(crate) fn as_sent(exported: &Exported) -> Declaration {
    Declaration { name: exported.name.into(), engine_name: None, ..exported.cvar.clone() }
}

/// The address of a running Unreal.
#[derive(Clone)]
pub(crate) struct Unreal {
    agent: ureq::Agent,
    url: String,
}

/// Unreal's refusal. If its settings are the cause, all that a push needs follow, to save a restart for each.
fn with_cure(function: &str, message: &str) -> String {
    let refusal = format!("Unreal refused {function}: {}", crate::text::one_line(message));
    let causes = ["console commands remotely is not enabled", "is not allowed by remote control settings"];
    if !causes.iter().any(|cause| message.contains(cause)) {
        return refusal;
    }
    let allow = |function| {
        format!(
            "\n+CustomAllowedRemoteFunctionCalls=(ClassPath=\"/Script/Engine.KismetSystemLibrary\",FunctionName=(\"{function}\"),bAllowChildClasses=False)"
        )
    };
    format!(
        "{refusal}\n{CURE_LEAD}[/Script/RemoteControlCommon.RemoteControlSettings]\nbAllowConsoleCommandRemoteExecution=True{}",
        FUNCTIONS.map(allow).concat()
    )
}

impl Unreal {
    pub fn at(url: &str) -> Result<Self, String> {
        if url.starts_with("https://") {
            return Err(format!("{}: Remote Control speaks plain http://", excerpt(url)));
        }
        // Values go to the address that was given and nowhere else.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = config.http_status_as_error(false).timeout_global(Some(TIMEOUT)).build().into();
        Ok(Self { agent, url: format!("http://{}", url.trim_start_matches("http://").trim_end_matches('/')) })
    }

    fn call(&self, function: &str, parameters: Json) -> Result<Json, String> {
        let url = &self.url;
        let unreachable = |error| {
            format!(
                "{url}: no answer ({error}); enable the Remote Control API plugin, and start a packaged game with -RCWebControlEnable"
            )
        };
        let body = json!({"objectPath": LIBRARY, "functionName": function, "parameters": parameters, "generateTransaction": false});
        let request = self.agent.put(format!("{url}/remote/object/call")).content_type("application/json");
        let mut response = request.send(body.to_string()).map_err(unreachable)?;
        let text = response
            .body_mut()
            .with_config()
            .limit(MAX_ANSWER_BYTES)
            .read_to_string()
            .map_err(unreachable)?;
        let mut answer: Json = serde_json::from_str(&text).unwrap_or_default();
        match (response.status(), answer["errorMessage"].as_str()) {
            (_, Some(message)) => Err(format!("{url}: {}", with_cure(function, message))),
            (status, None) if status.is_success() => {
                Ok(answer.get_mut("ReturnValue").map(Json::take).unwrap_or_default())
            }
            (status, None) => Err(format!("{url}: it answered {status}; is this Remote Control's port?")),
        }
    }

    /// Reads a variable as text, which is empty for a name that is no variable.
    fn read_text(&self, name: &str) -> Result<String, String> {
        match self.call("GetConsoleVariableStringValue", json!({"VariableName": name}))? {
            Json::String(text) => Ok(text),
            _ => Err(format!("{}: it gave no value for {name}; is this Remote Control's port?", self.url)),
        }
    }

    /// Whether Unreal answers. It changes nothing there.
    pub fn ping(&self) -> Result<(), String> {
        self.read_text("t.MaxFPS").map(drop)
    }

    /// Sets a variable and returns what it then holds; nothing if there is no such variable.
    ///
    /// Unreal runs any command and reports no unknown name, so this reads before and after.
    pub fn set(&self, name: &str, value: &Value) -> Result<Option<Value>, PushError> {
        let sent = console_value(value);
        if !is_plain_name(name) || !is_plain_text(&sent) {
            return Err(format!("{} could be taken for another command", excerpt(name)).into());
        }
        if self.read_text(name)?.is_empty() {
            return Ok(None);
        }
        self.call("ExecuteConsoleCommand", json!({"Command": format!("{name} {sent}")}))?;
        let held = self.get(name, value).map_err(|cause| PushError { cause, was_sent: true })?;
        Ok(held.or(Some(Value::Text(String::new()))))
    }

    /// Reads what the game holds where we hold `value`; nothing if it has no such variable.
    pub fn get(&self, name: &str, value: &Value) -> Result<Option<Value>, String> {
        let text = self.read_text(name)?;
        let (Value::Float(ours), false) = (value, text.is_empty()) else {
            return Ok((!text.is_empty()).then_some(Value::Text(text)));
        };
        // The text of a float has only six digits. The game keeps 32 bits, which may be all of ours.
        let exact = self.call("GetConsoleVariableFloatValue", json!({"VariableName": name}))?.as_f64();
        let shortest =
            |held: f32| if held == *ours as f32 { Some(*ours) } else { held.to_string().parse().ok() };
        Ok(Some(exact.and_then(|held| shortest(held as f32)).map_or(Value::Text(text), Value::Float)))
    }
}
