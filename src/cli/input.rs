//! Turns the flags that name a program into a class path and a main class.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;

use super::arguments::Program;
use crate::classpath::{ClassPath, Jdk};
use crate::problem::problem;

impl Program {
    /// Returns the class path and the binary name of a main class that is on it.
    pub fn open(&self, jdk: &Jdk) -> Result<(ClassPath, String)> {
        let (module, class_in_module) = match self.module.as_deref() {
            Some(text) => {
                text.split_once('/').map_or((Some(text), None), |(module, class)| (Some(module), Some(class)))
            }
            None => (None, None),
        };
        let class_path = ClassPath::open_with_module(jdk, &self.entries(), module)?;
        let main_class = match (class_in_module.or(self.main_class.as_deref()), module) {
            (Some(name), _) => name.to_owned(),
            (None, Some(module)) => main_class_of_module(&class_path, module)?,
            (None, None) => main_class_of_jar(&class_path)?,
        };
        if class_path.find_class(&main_class.replace('.', "/"))?.is_none() {
            return Err(missing_main_class(&class_path, &main_class));
        }
        Ok((class_path, main_class.replace('/', ".")))
    }

    fn entries(&self) -> Vec<PathBuf> {
        self.jar.iter().cloned().chain(self.class_path.iter().flat_map(env::split_paths).flat_map(expand)).collect()
    }
}

/// As for `java`, an empty entry is the working directory, and `*` stands for the jars in a folder.
pub(super) fn expand(entry: PathBuf) -> Vec<PathBuf> {
    let or_here = |path: &Path| if path.as_os_str().is_empty() { PathBuf::from(".") } else { path.to_owned() };
    let Some(folder) = entry.parent().filter(|_| entry.ends_with("*")).map(or_here) else {
        return vec![or_here(&entry)];
    };
    let Ok(files) = fs::read_dir(&folder) else { return vec![folder] };
    let is_jar = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "jar" || extension == "JAR");
    let mut jars: Vec<PathBuf> = files.flatten().map(|file| file.path()).filter(is_jar).collect();
    jars.sort();
    jars
}

fn main_class_of_module(class_path: &ClassPath, name: &str) -> Result<String> {
    class_path.find_module(name).and_then(|id| class_path.module(id).main_class.clone()).ok_or_else(|| {
        problem(format!("the module `{name}` names no main class"), format!("give one, as in `-m {name}/CLASS`"))
    })
}

fn main_class_of_jar(class_path: &ClassPath) -> Result<String> {
    class_path.main_class().ok_or_else(|| {
        let cause = match class_path.entries().next().filter(|(_, entry)| entry.is_jar()) {
            Some((_, jar)) => format!("`{}` has no Main-Class in its manifest", jar.path().display()),
            None => "no main class was given".to_owned(),
        };
        problem(cause, "name the class that has the `main` method with --main-class")
    })
}

fn missing_main_class(class_path: &ClassPath, name: &str) -> anyhow::Error {
    let simple_name = |name: &str| name.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase();
    let wanted = simple_name(name.strip_suffix(".class").or(name.strip_suffix(".java")).unwrap_or(name));
    let help = match class_path.application_classes().iter().find(|class| simple_name(class) == wanted) {
        Some(similar) => format!("did you mean `--main-class {}`?", similar.replace('/', ".")),
        None => "check its name, or add its jar or folder with -cp".to_owned(),
    };
    problem(format!("the main class `{name}` is not on the class path"), help)
}
