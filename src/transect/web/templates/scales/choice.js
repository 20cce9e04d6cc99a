// A task that is alone on its page has buttons, which answer at once. Several have radio buttons.
widget.problem = (task) => !task.querySelector(":checked") && task.querySelector("[type=radio]");
